/** A JSON document whose one long list is written as its items come, one to a line. */
export class JsonList {
  private isOpen = false;

  /** @param opening the text of the document up to and including the list's `[` */
  constructor(private readonly opening: string) {}

  add(items: readonly object[]): string {
    if (items.length === 0) return '';
    const lead = this.isOpen ? ',' : this.opening;
    this.isOpen = true;
    return `${lead}\n${items.map((item) => JSON.stringify(item)).join(',\n')}`;
  }

  /** Ends the list, and with `siblings` the object that holds it. */
  close(siblings: object): string {
    return `${this.isOpen ? '' : this.opening}\n],${JSON.stringify(siblings).slice(1)}`;
  }
}
