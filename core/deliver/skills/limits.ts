/** The numbers that decide a learned skill's fate. The keys are settings of the `skill-keeper` gate. */
export const DEFAULT_LIMITS = {
  probation_project: 100,
  probation_global: 300,
  capacity_project: 50,
  capacity_global: 20,
  graduation_suspended: false,
  index_suspended: false,
  index_width: 60,
  body_lines: 25,
  description_length: 1024,
  snapshots: 5,
};

export type Limits = typeof DEFAULT_LIMITS;
