/** What a server says of a failure. */
export interface Failure {
  message: string;
  hint?: string;
  code?: string;
}

/** A call failed. The message, hint and code are the server's, if it answered. */
export class Engram9Error extends Error {
  override name = "Engram9Error";
  readonly hint: string;
  readonly code: string;
  readonly status?: number;
  /** Send the call again with this key, and it is not done twice. */
  idempotencyKey?: string;

  constructor({ message, hint = "", code = "" }: Failure, { status, ...options }: { status?: number; cause?: unknown } = {}) {
    super((code && `${code}: `) + message + (hint && `\nhint: ${hint}`), options);
    this.hint = hint;
    this.code = code;
    this.status = status;
  }
}

/** The server is down, or did not answer in time. A write may still have landed. */
export class NoAnswerError extends Engram9Error {
  override name = "NoAnswerError";
}
