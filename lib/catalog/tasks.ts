import { z } from 'zod';
import type { ToolGroup } from './tool.ts';

const task = z.strictObject({ task_id: z.string() });

export const taskTools = {
  list_tasks: {
    title: 'List tasks',
    description: 'Background tasks with their state and progress.',
    tier: 'allow',
    bucket: 'instant',
    needs: ['tasks'],
    input: z.strictObject({}),
  },
  get_task: {
    title: 'Get task',
    description: 'State, progress and a page of results. You are told when a task ends, so do not poll.',
    tier: 'allow',
    bucket: 'inline',
    needs: ['tasks'],
    input: task.extend({
      wait_seconds: z.number().min(0).max(600).optional(),
      offset: z.int().min(0).optional(),
      limit: z.int().min(1).max(1000).optional(),
    }),
  },
  pause_task: {
    title: 'Pause task',
    description: 'Pauses a running task.',
    tier: 'allow',
    changes: 'adds',
    bucket: 'instant',
    needs: ['tasks'],
    input: task,
  },
  resume_task: {
    title: 'Resume task',
    description: 'Carries on with a paused task. Nothing is sent twice.',
    tier: 'gated',
    bucket: 'instant',
    needs: ['tasks'],
    input: task,
  },
  cancel_task: {
    title: 'Cancel task',
    description: 'Ends a task for good, keeping its results so far.',
    tier: 'allow',
    changes: 'sets',
    bucket: 'instant',
    needs: ['tasks'],
    input: task,
  },
} as const satisfies ToolGroup;
