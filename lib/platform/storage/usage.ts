export async function bytesInUse(): Promise<number> {
  return (await navigator.storage.estimate()).usage ?? 0;
}
