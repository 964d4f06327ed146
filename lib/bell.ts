/** Wakes those who wait for some state to change. They check the state again when they wake. */
export class Bell {
  #rung?: Promise<void>;
  #ring?: () => void;

  wait(): Promise<void> {
    this.#rung ??= new Promise((resolve) => {
      this.#ring = resolve;
    });
    return this.#rung;
  }

  ring(): void {
    if (!this.#ring) return;
    this.#ring();
    this.#rung = this.#ring = undefined;
  }
}
