;;; Debugs a file's project as a user of dap-mode would, and prints what Emacs then knows.  -*- lexical-binding: t -*-
;; emacs --batch --load CONFIGURATION --load dap-mode.el FILE LINE

(defun await (condition)
  (while (not (funcall condition))
    (accept-process-output nil 0.05)))

(defun frame-line ()
  (-some->> (dap--cur-session) (dap--debug-session-active-frame) (gethash "line")))

(defun report-stop (line)
  (await (lambda () (eql (frame-line) line)))
  (let* ((session (dap--cur-session))
         (frame (dap--debug-session-active-frame session))
         (scope (elt (gethash "scopes" (dap-request session "scopes" :frameId (gethash "id" frame))) 0))
         (locals (dap-request session "variables" :variablesReference (gethash "variablesReference" scope))))
    (princ (format "stopped at %s:%d with %s\n" (buffer-name (window-buffer)) line
                   (mapconcat (lambda (local) (concat (gethash "name" local) "=" (gethash "value" local)))
                              (gethash "variables" locals) " ")))))

(let ((file (pop command-line-args-left))
      (line (string-to-number (pop command-line-args-left))))
  (find-file file)
  ;; What lsp-mode records when it opens a project.
  (lsp-workspace-folders-add default-directory)
  (forward-line (1- line))
  (dap-breakpoint-toggle)
  (dap-debug (copy-tree (cdr (assoc "Sharpstep" dap-debug-template-configurations))))
  (report-stop line)
  (let ((session (dap--cur-session)))
    (dap-next session)
    (report-stop (1+ line))
    (dap-continue session (dap--debug-session-thread-id session))
    (await (lambda () (not (dap--session-running session))))
    (princ (with-current-buffer (dap--debug-session-output-buffer session) (buffer-string)))))
