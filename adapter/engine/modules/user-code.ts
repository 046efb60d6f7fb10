import { attempt } from '../../errors/failure';
import type { MethodDef, TypeDef } from '../../metadata/definitions';
import { memo } from '../../metadata/memo';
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

/** An edit gives a module new definitions. */
const knownAttributes = new WeakMap<MethodDef, (name: string) => boolean>();

function hasAttribute(module: Module, method: MethodDef, name: string): boolean {
  let has = knownAttributes.get(method);
  if (!has) knownAttributes.set(method, (has = memo((wanted: string) => findAttribute(module, method, wanted))));
  return has(name);
}

/** On the method, on its property, or on a type around it. */
function findAttribute(module: Module, method: MethodDef, name: string): boolean {
  const { metadata } = module;
  const machine = stateMachineOfType(module, method.owner);
  // The compiler marks each method that starts an async state machine; that says nothing about the body.
  const startedBy = machine && !(name === stepThrough && machine.kind === 'async') ? [machine.kickoff] : [];
  const properties = method.isSpecialName
    ? method.owner.properties.filter(({ getter, setter }) => [getter, setter].includes(method.latest))
    : [];
  const owners = [method, ...startedBy, ...properties, ...typesAround(method.owner)];
  return owners.some(({ token }) => metadata.attribute(token, name) !== undefined);
}

/**
 * Decides which code is the user's, and sets its Just My Code status in the runtime. The status is set only while
 * something needs it, because the runtime reports every exception that passes through such code, at a cost of
 * milliseconds each.
 */
export class UserCode implements ModuleHandler {
  private readonly needs = new Set<'step' | 'exceptions'>();
  private readonly withStatus = new Set<Module>();

  constructor(
    private readonly modules: Modules,
    private readonly settings: EngineSettings,
  ) {}

  /** Whether it has symbols and is not optimized. Only such a module can have Just My Code status. */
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
    return sequencePoints(module, method).some((point) => !point.hidden) && this.admitsSteps(module, method);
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

  /**
   * Says whether steps, or exception filters, need the runtime to know the user's code. The program must be
   * synchronized.
   */
  setNeeded(by: 'step' | 'exceptions', needed: boolean): void {
    if (needed === this.needs.has(by)) return;
    if (needed) this.needs.add(by);
    else this.needs.delete(by);
    for (const module of this.modules) this.updateStatus(module);
  }

  /** Clears the Just My Code status of one method, once a step has found that it is not the user's. */
  exclude(module: Module, method: MethodDef): void {
    this.setMethodStatus(module, method, false);
  }

  /** The same for a method that is the user's, until the result is disposed of. */
  setAside(module: Module, method: MethodDef): Disposable {
    this.exclude(module, method);
    return { [Symbol.dispose]: () => attempt(() => this.setMethodStatus(module, method, true)) };
  }

  moduleLoading(module: Module): void {
    if (this.settings.suppressJITOptimizations) module.disableOptimization();
  }

  moduleLoaded(module: Module): void {
    this.updateStatus(module);
  }

  symbolsChanged(module: Module): void {
    this.updateStatus(module);
  }

  /** A method that is new, or has a new body, must get the status too. */
  moduleEdited(module: Module): void {
    this.withStatus.delete(module);
    this.updateStatus(module);
  }

  moduleUnloading(module: Module): void {
    this.withStatus.delete(module);
  }

  detaching(): void {
    this.needs.clear();
    for (const module of this.withStatus) this.updateStatus(module);
  }

  private setMethodStatus(module: Module, method: MethodDef, isUserCode: boolean): void {
    if (!this.withStatus.has(module)) return;
    using code = module.native.function(method.token);
    code.setJmcStatus(isUserCode);
  }

  private updateStatus(module: Module): void {
    const wanted = this.needs.size > 0 && this.isDebuggable(module);
    if (wanted === this.withStatus.has(module)) return;
    attempt(() => module.native.setJmcStatus(wanted));
    if (wanted) this.withStatus.add(module);
    else this.withStatus.delete(module);
  }
}
