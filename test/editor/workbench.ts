import type { Locator, Page } from 'playwright-core';

/** What a user does in the editor's window. */
export class Workbench {
  private constructor(private readonly page: Page) {}

  static async open(page: Page, host: string, folder: string): Promise<Workbench> {
    await page.goto(`http://${host}/?${new URLSearchParams({ folder })}`);
    await page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
    return new Workbench(page);
  }

  async commandsNamed(prefix: string): Promise<string[]> {
    await this.quickOpen(`>${prefix}`);
    await this.choices.first().waitFor();
    const names = await this.choices.allInnerTexts();
    await this.page.keyboard.press('Escape');
    return names.filter((name) => name.startsWith(prefix));
  }

  async runCommand(name: string): Promise<void> {
    await this.quickOpen(`>${name}`);
    await this.choose(name);
  }

  /** Not with the pointer: resting on a list, it would raise a tooltip that covers the next one. */
  choose(text: string): Promise<void> {
    return this.choices.filter({ hasText: text }).first().dispatchEvent('click');
  }

  async trustFolder(): Promise<void> {
    await this.runCommand('Manage Workspace Trust');
    await this.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust/ })
      .first()
      .click();
    await this.page.locator('.statusbar', { hasText: 'Restricted Mode' }).waitFor({ state: 'hidden' });
    // The button that had the focus has gone, so Escape may not reach the dialog.
    const dialog = this.page.locator('.monaco-modal-editor-block');
    await dialog
      .getByRole('button', { name: /^Close/ })
      .first()
      .dispatchEvent('click');
    await dialog.waitFor({ state: 'hidden' });
  }

  async goTo(file: string, line: number): Promise<void> {
    await this.quickOpen(`${file}:${line}`);
    await this.choose(file);
    await this.page.locator('.statusbar', { hasText: `Ln ${line},` }).waitFor();
  }

  row(pane: string, text: RegExp): Locator {
    return this.pane(pane).locator('.monaco-list-row', { hasText: text }).first();
  }

  togglePane(title: string): Promise<void> {
    return this.pane(title).locator('.pane-header .twisty-container').dispatchEvent('click');
  }

  private pane(title: string): Locator {
    return this.page.locator('.pane', { has: this.page.locator('.pane-header .title', { hasText: title }) });
  }

  private get choices(): Locator {
    return this.page.locator('.quick-input-list .monaco-list-row');
  }

  private async quickOpen(text: string): Promise<void> {
    await this.page.keyboard.press('F1');
    await this.page.locator('.quick-input-box input').fill(text);
  }
}
