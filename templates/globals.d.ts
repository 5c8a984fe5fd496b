// globals.d.ts: the object through which the pages' scripts work together.

/** A module, its stage, and each of its functions' whole name, short name, page and symbol. */
type ModuleNames = [string, string, [string, string, string, string?][]];

interface Irlens {
  /** Calls the handler once the page has been parsed. */
  ready(handler: () => void): void;
  /** Registers a key, which does nothing while the reader types, and is listed under "?". */
  key(key: string, description: string, handler: () => void): void;
  make<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    attributes: Record<string, string>,
    ...children: (Node | string)[]
  ): HTMLElementTagNameMap[Tag];
  button(text: string, label: string, handler: () => void): HTMLButtonElement;
  /** The toolbar within parent, which is made if there is none. */
  toolbar(parent: Element): Element;
  /** Reads, or with a value sets, a choice that lasts from page to page. */
  preference(name: string, value?: string): string | null;
  /** The same for a choice that is part of this page's URL; "" removes it. */
  parameter(name: string, value?: string): string | null;
  /** The element of that id, which is unpacked if it was deferred. */
  find(id: string): HTMLElement | null;
  /** Unpacks all deferred rows within parent. The document gets an "unpacked" event for each. */
  unpack(parent: Element): void;
  /** Opens what folds the element, and scrolls its pane to it if it is out of sight or `always`.
   * What follows it up to `last` is shown too, as far as there is room. */
  reveal(element: Element, always?: boolean, last?: Element): void;
  /** Runs an action that scrolls, and again until the layout has settled or the reader takes over. */
  hold(action: () => void): void;
  /** Marks and reveals what the address names. */
  follow(): void;
  /** One of the report's own words, with its meaning. */
  term(term: string): HTMLElement;
  /** Marks and reveals a statement in code, source and graph, with an edge between two blocks. */
  mark(statement: number | null, edge?: [number, number] | null): void;
  /** What assets/names.js calls. */
  receiveNames(modules: ModuleNames[]): void;
}

declare var irlens: Irlens;
