import type { EngineSettings } from '../../engine/messages/settings';
import type { DebuggingConfiguration } from '../../launch/configuration/keys';

/** The part of a configuration that the engine acts on. */
export function engineSettings(
  configuration: DebuggingConfiguration & { stopAtEntry?: boolean },
  startMethod: EngineSettings['startMethod'],
): EngineSettings {
  return { ...configuration, stopAtEntry: configuration.stopAtEntry ?? false, startMethod };
}
