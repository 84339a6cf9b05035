import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { translate } from "../../i18n/translate.ts";
import type { ListName } from "../../policy/lists/matcher.ts";

interface ConfirmDialogProps {
  title: string;
  detail: string;
  confirmLabel: string;
  onClose(isConfirmed: boolean): void;
}

/** A modal confirmation for a destructive action. Cancel has the initial focus, and Escape cancels. */
export function ConfirmDialog({ title, detail, confirmLabel, onClose }: ConfirmDialogProps) {
  const dialogRef = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => dialogRef.current?.showModal(), []);
  return (
    <dialog
      ref={dialogRef}
      aria-labelledby={`${id}-title`}
      aria-describedby={`${id}-detail`}
      onClose={(event) => onClose(event.currentTarget.returnValue === "yes")}
    >
      <h2 id={`${id}-title`}>{title}</h2>
      <p id={`${id}-detail`}>{detail}</p>
      <form method="dialog" class="row end">
        <button type="submit">{translate("cancel")}</button>
        <button type="submit" value="yes" class="destructive">
          {confirmLabel}
        </button>
      </form>
    </dialog>
  );
}

const PROVIDER_DIALOG_KEYS = {
  allow: ["providerAllowQuestion", "providerAllowDetail", "providerAllowYes"],
  block: ["providerQuestion", "providerDetail", "providerYes"],
} as const;

type ProviderDialogProps = { list: ListName; domain: string } & Pick<ConfirmDialogProps, "onClose">;

/** Confirms that a public provider or a top-level domain is to be added to `list`. */
export function ProviderDialog({ list, domain, onClose }: ProviderDialogProps) {
  const [titleKey, detailKey, confirmKey] = PROVIDER_DIALOG_KEYS[list];
  return (
    <ConfirmDialog
      title={translate(titleKey, { domain })}
      detail={translate(detailKey)}
      confirmLabel={translate(confirmKey)}
      onClose={onClose}
    />
  );
}
