/** What the reader has picked, which the tables and the timeline both show. */
class ReaderSelection {
  label = "";
  subjects = new Set();
  /** The start and end of a finding's stretch, or nothing. */
  stretch = [];
  #listeners = [];

  get isEmpty() {
    return this.subjects.size === 0 && this.stretch.length === 0;
  }

  isOnly(subject) {
    return this.subjects.size === 1 && this.subjects.has(subject);
  }

  set(label, subjects, stretch = []) {
    Object.assign(this, {label, subjects: new Set(subjects), stretch});
    this.#listeners.forEach(listener => listener());
  }

  clear() {
    this.set("", []);
  }

  onChange(listener) {
    this.#listeners.push(listener);
  }
}
