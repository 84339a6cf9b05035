import { useState } from "preact/hooks";
import { translate } from "../../i18n/translate.ts";
import { sendRequest } from "../../protocol/client.ts";

/** A subject that opens its message in a tab. `fingerprint` is that of a record or of a junk example. */
export function MessageLink({ fingerprint, subject }: { fingerprint: string; subject: string }) {
  const [isMissing, setMissing] = useState(false);
  const showMessage = async () => {
    const response = await sendRequest("showMessage", { fingerprint }).catch(console.error);
    setMissing(!response?.found);
  };
  return (
    <>
      <span role="status">{isMissing && `${translate("messageNotFound")} `}</span>
      <button type="button" class="link truncated" onClick={showMessage}>
        {subject || translate("noSubject")}
      </button>
    </>
  );
}
