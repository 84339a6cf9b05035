// Reads PDF attachments for the parser worker, which starts it at the first one.
import { servePdfReader } from "../mail/documents/pdf.ts";

servePdfReader(self);
