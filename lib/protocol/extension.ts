/** The manifest's public key. It fixes the extension's id, and with it the origin that owns the stored data. */
export const EXTENSION_KEY =
  'MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAym6RZ9t/Dpb++oWlsA2K0TUmPP/cgeC+uHRJVxv1aRTfCRDAb1f2sVjKtZxhF5R6MAMSG/H/ddoeoPGMiuENbbAvJL2bCIFMLQ2NZi4FtY57v/aiykh30/gNkT8cKy3dmKh4ZubZSzFq2r18MFdJ2F0CNjfODtnhBbTfzjypj9RxcZvIc0Z9HGb/r0cBqI6bgfHCxnQcLvqWuXrdy3OqbwAX6tU+2HEeJHX7HEY5fnAsRMi4r+TuvdOer4wJPcekqM4XICrD6hAM6dSumWV60Sq0jvYnNySlSLyDwAkDqXjYGDmY2fsnNyJQGebllha8GYq+XOJulCM39KTY0Qa1UwIDAQAB';

export const EXTENSION_ID = 'nmilpneclknmeogbjhoijnifienmhboo';
export const EXTENSION_ORIGIN = `chrome-extension://${EXTENSION_ID}`;
