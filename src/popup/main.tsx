import { translate } from "../i18n/translate.ts";
import { sendRequest } from "../protocol/client.ts";
import { QueryBoundary } from "../ui/components/notices.tsx";
import { useQuery } from "../ui/hooks/use-query.ts";
import { mount } from "../ui/mount.ts";
import { FolderButtons } from "./folder-buttons.tsx";
import { MarkedPassages } from "./marked-passages.tsx";
import { MessageActions } from "./message-actions.tsx";
import { ScoreDetails } from "./score-details.tsx";
import { VerdictSummary } from "./verdict-summary.tsx";
import "./popup.css";

async function explainDisplayedMessage() {
  const [tab] = await messenger.tabs.query({ active: true, currentWindow: true });
  const { messages } = await messenger.messageDisplay.getDisplayedMessages(tab?.id);
  const messageId = messages.length === 1 ? messages[0]?.id : undefined;
  return messageId === undefined
    ? null
    : { messageId, explanation: await sendRequest("explainMessage", { messageId }) };
}

function Popup() {
  const query = useQuery(explainDisplayedMessage);
  return (
    <main>
      <QueryBoundary query={query}>
        {(displayed) =>
          displayed ? (
            <>
              <VerdictSummary explanation={displayed.explanation} />
              {displayed.explanation.message && <MessageActions {...displayed} onChange={query.reload} />}
              {!displayed.explanation.warnings?.length && <FolderButtons messageId={displayed.messageId} />}
              <MarkedPassages explanation={displayed.explanation} />
              <ScoreDetails explanation={displayed.explanation} />
            </>
          ) : (
            <h1>{translate("popupNoMessage")}</h1>
          )
        }
      </QueryBoundary>
    </main>
  );
}

mount(<Popup />);
