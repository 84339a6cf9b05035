import type { ComponentChildren } from "preact";

export function Card({ title, hint, children }: { title: string; hint?: string; children?: ComponentChildren }) {
  return (
    <section class="card">
      <h2>{title}</h2>
      {hint && <p class="muted">{hint}</p>}
      {children}
    </section>
  );
}
