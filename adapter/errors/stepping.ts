export const stepNotes = {
  lost: 'The step is lost: an exception has left your code, and none of it waits for the outcome. The program runs on.',
  returned:
    'The step has returned from your code to a library, and none of it waits for the result. The program runs on.',
};
