/** As `URL.hostname` spells them. */
export const LOOPBACK_HOSTS = ['127.0.0.1', 'localhost', '[::1]'];
