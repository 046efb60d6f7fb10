import { attempt } from '../../errors/failure';
import type { MethodDef, TypeDef } from '../../metadata/definitions';
import { stateMachineOfType } from '../../target/generated-names';
import type { Module } from '../../target/module';
import type { Modules } from '../../target/modules';
import { sequencePoints } from '../../target/sequence-points';
import type { EngineSettings } from '../messages/settings';
import type { ModuleHandler } from './module-handler';
import { isTestInvoker } from './test-frameworks';

const hidden = 'System.Diagnostics.DebuggerHiddenAttribute';
const stepThrough = 'System.Diagnostics.DebuggerStepThroughAttribute';
const nonUserCode = 'System.Diagnostics.DebuggerNonUserCodeAttribute';

const typesAround = (type: TypeDef | undefined): TypeDef[] => (type ? [type, ...typesAround(type.enclosing)] : []);

/** On the method, on its property, or on a type around it. */
function hasAttribute(module: Module, method: MethodDef, name: string): boolean {
  const { metadata } = module;
  const machine = stateMachineOfType(module, method.owner);
  // The compiler marks each method that starts an async state machine; that says nothing about the body.
  const startedBy = machine && !(name === stepThrough && machine.kind === 'async') ? [machine.kickoff] : [];
  const properties = method.isSpecialName
    ? method.owner.properties.filter(({ getter, setter }) => getter === method || setter === method)
    : [];
  const owners = [method, ...startedBy, ...properties, ...typesAround(method.owner)];
  return owners.some(({ token }) => metadata.attribute(token, name) !== undefined);
}

/**
 * Which code is the user's, and telling the runtime so. It is told only while something needs that, because it reports
 * every exception that passes through marked code, at a cost of milliseconds each.
 */
export class UserCode implements ModuleHandler {
  private readonly needs = new Set<'step' | 'exceptions'>();
  private readonly marked = new Set<Module>();

  constructor(
    private readonly modules: Modules,
    private readonly settings: EngineSettings,
  ) {}

  /** Whether it has symbols and is not optimized. Only such a module can be marked. */
  isDebuggable(module: Module): boolean {
    return !module.isOptimized && module.pdb !== undefined;
  }

  isUserModule(module: Module): boolean {
    return this.settings.justMyCode ? this.isDebuggable(module) : module.pdb !== undefined;
  }

  isUserMethod(module: Module, method: MethodDef): boolean {
    return this.isUserModule(module) && this.isShown(module, method);
  }

  /** Whether it has statements that a step may stop at. */
  isShown(module: Module, method: MethodDef): boolean {
    return sequencePoints(module, method.token).some((point) => !point.hidden) && this.admitsSteps(module, method);
  }

  /** Whether no attribute asks to keep out of it. The runtime ignores those attributes. */
  admitsSteps(module: Module, method: MethodDef): boolean {
    if (isTestInvoker(method)) return false;
    const attributes = [hidden, stepThrough, ...(this.settings.justMyCode ? [nonUserCode] : [])];
    return !attributes.some((name) => hasAttribute(module, method, name));
  }

  /** Whether `DebuggerHidden` keeps it out of stacks. */
  isHidden(module: Module, method: MethodDef): boolean {
    return hasAttribute(module, method, hidden);
  }

  /** Says whether steps, or exception filters, need the runtime to know the user's code. The program must be held. */
  setNeeded(by: 'step' | 'exceptions', needed: boolean): void {
    if (needed === this.needs.has(by)) return;
    if (needed) this.needs.add(by);
    else this.needs.delete(by);
    for (const module of this.modules) this.mark(module);
  }

  /** Takes one method of a marked module out, once a step has found that it is not the user's. */
  exclude(module: Module, method: MethodDef): void {
    this.markMethod(module, method, false);
  }

  /** The same for a method that is the user's, until the result is disposed of. */
  setAside(module: Module, method: MethodDef): Disposable {
    this.exclude(module, method);
    return { [Symbol.dispose]: () => attempt(() => this.markMethod(module, method, true)) };
  }

  moduleLoading(module: Module): void {
    if (this.settings.suppressJITOptimizations) module.disableOptimization();
  }

  moduleLoaded(module: Module): void {
    this.mark(module);
  }

  symbolsChanged(module: Module): void {
    this.mark(module);
  }

  moduleUnloading(module: Module): void {
    this.marked.delete(module);
  }

  detaching(): void {
    this.needs.clear();
    for (const module of this.marked) this.mark(module);
  }

  private markMethod(module: Module, method: MethodDef, isUserCode: boolean): void {
    if (!this.marked.has(module)) return;
    using code = module.native.function(method.token);
    code.markAsUserCode(isUserCode);
  }

  private mark(module: Module): void {
    const wanted = this.needs.size > 0 && this.isDebuggable(module);
    if (wanted === this.marked.has(module)) return;
    attempt(() => module.native.markAsUserCode(wanted));
    if (wanted) this.marked.add(module);
    else this.marked.delete(module);
  }
}
