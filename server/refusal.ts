type Status = 400 | 401 | 403 | 404 | 409 | 413 | 429 | 502 | 503;

/** A request that the server turns down. The message names the cause and the mend, and the tester reads it as it is. */
export class Refusal extends Error {
  readonly status: Status;

  constructor(status: Status, message: string) {
    super(message);
    this.status = status;
  }
}
