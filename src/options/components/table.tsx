import type { ComponentChildren } from "preact";

interface TableProps {
  label: string;
  headings: ComponentChildren[];
  /** The first cell of a row is its header. */
  rows: { key: string; cells: ComponentChildren[]; class?: string }[];
  /** Aligns all columns but the first as numbers. */
  isNumeric?: boolean;
}

export function Table({ label, headings, rows, isNumeric }: TableProps) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable region must be focusable.
    <section class="scroll-container" tabIndex={0} aria-label={label}>
      <table class={isNumeric ? "numeric" : undefined}>
        <thead>
          <tr>
            {headings.map((heading, column) => (
              <th key={column} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ key, cells: [first, ...others], class: className }) => (
            <tr key={key} class={className}>
              <th scope="row">{first}</th>
              {others.map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

export function SubjectAndSender({ subject, sender }: { subject: ComponentChildren; sender: string }) {
  return (
    <>
      <div class="truncated">{subject}</div>
      <div class="truncated muted">{sender}</div>
    </>
  );
}
