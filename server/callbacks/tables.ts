export interface CallbackTables {
  /** `received` counts every interaction that was stored, collected since or not. */
  callback_addresses: {
    id: string;
    device: string;
    inbox: string;
    public_key: string;
    received: number;
    expires_at: number;
  };
  /** Those that the extension has yet to collect. */
  callback_interactions: {
    id: string;
    address_id: string;
    device: string;
    inbox: string;
    sealed: string;
    received_at: number;
  };
}
