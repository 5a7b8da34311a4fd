import type { TrafficStore } from '../../core/traffic/store.ts';
import { loadTrafficStore } from '../../core/traffic/stored-traffic.ts';
import { deleteDisk, openDisk } from './idb-disk.ts';

/** The store keeps its index in memory, so an engagement must have only one open at a time. */
export async function openTrafficStore(engagementId: string): Promise<TrafficStore> {
  const disk = await openDisk(engagementId);
  try {
    return await loadTrafficStore(disk);
  } catch (error) {
    disk.close();
    throw error;
  }
}

/** Closes the store if it is open. */
export function deleteTrafficStore(engagementId: string): Promise<void> {
  return deleteDisk(engagementId);
}
