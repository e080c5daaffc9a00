export function initText(files: { path: string; written: boolean }[]): string {
  const lines = files.map(({ path, written }) =>
    written ? `wrote    ${path}` : `kept     ${path}, which was already there`,
  );
  return [
    ...lines,
    '',
    'Next:',
    '  npm install --save-dev motionqc        the workflow runs the version in your lock file',
    '  npx motionqc check .                   see where the library stands',
    '  npx motionqc check . --update-baseline accept today’s findings, so that only new ones block',
  ].join('\n');
}
