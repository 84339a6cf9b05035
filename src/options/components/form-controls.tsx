import { useId } from "preact/hooks";

interface SelectProps<Value extends string> {
  label: string;
  value: Value;
  options: readonly (readonly [value: Value, name: string])[];
  onChange(value: NoInfer<Value>): void;
}

export function Select<Value extends string>({ label, value, options, onChange }: SelectProps<Value>) {
  const id = useId();
  return (
    <span class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value as Value)}>
        {options.map(([option, name]) => (
          <option key={option} value={option}>
            {name}
          </option>
        ))}
      </select>
    </span>
  );
}

interface CheckboxProps {
  label: string;
  checked: boolean;
  /** Shows `label` to screen readers only, as in a table cell. */
  hideLabel?: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
}

export function Checkbox({ label, checked, hideLabel, disabled, onChange }: CheckboxProps) {
  return (
    <label class="checkbox">
      <input type="checkbox" {...{ checked, disabled }} onChange={(event) => onChange(event.currentTarget.checked)} />
      <span class={hideLabel ? "visually-hidden" : undefined}>{label}</span>
    </label>
  );
}

interface TextInputProps {
  label: string;
  value: string;
  type?: "text" | "search";
  maxLength?: number;
  onInput(value: string): void;
}

export function TextInput({ label, type = "text", onInput, ...rest }: TextInputProps) {
  return (
    <label class="field grow">
      <span>{label}</span>
      <input type={type as "text"} {...rest} onInput={(event) => onInput(event.currentTarget.value)} />
    </label>
  );
}

export function FileButton({ label, accept, onFile }: { label: string; accept?: string; onFile(file: File): void }) {
  const id = useId();
  const handleChange = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    if (input.files?.[0]) onFile(input.files[0]);
    input.value = "";
  };
  return (
    <>
      <button type="button" onClick={() => document.getElementById(id)?.click()}>
        {label}
      </button>
      <input id={id} type="file" hidden accept={accept} onChange={handleChange} />
    </>
  );
}
