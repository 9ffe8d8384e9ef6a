/**
 * Lets a site's pages be read side by side, but posts a form alone. A site keeps a refused form's values and messages
 * in the session for the next page that is asked for, so another row's form would come back filled with them.
 */
export class Turns {
  #lastPost: Promise<unknown> = Promise.resolve();
  readonly #reads = new Set<Promise<unknown>>();

  read<T>(work: () => Promise<T>): Promise<T> {
    const reading = this.#lastPost.then(work);
    const ended = reading.catch(() => {}).finally(() => this.#reads.delete(ended));
    this.#reads.add(ended);
    return reading;
  }

  post<T>(work: () => Promise<T>): Promise<T> {
    const posting = Promise.all([this.#lastPost, ...this.#reads]).then(work);
    this.#lastPost = posting.catch(() => {});
    return posting;
  }
}
