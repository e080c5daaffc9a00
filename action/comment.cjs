// Loaded by actions/github-script, which runs plain CommonJS.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');

/** Creates the pull request's one comment, or brings it up to date. */
module.exports = async function comment({ github, context, env }) {
  const marker = `<!-- motionqc ${encodeURIComponent(env.NAME)} -->`;
  const summary = readFileSync(join(env.RUNNER_TEMP, 'motionqc-report', 'summary.md'), 'utf8');
  const body = `${marker}\n${summary}\n[Download the report](${env.ARTIFACT_URL})`;
  const thread = { ...context.repo, issue_number: context.issue.number };
  const comments = await github.paginate(github.rest.issues.listComments, thread);
  // A reply that quotes the comment holds the marker too, but not at its start.
  const own = comments.find((candidate) => candidate.body?.startsWith(marker));
  if (own) await github.rest.issues.updateComment({ ...context.repo, comment_id: own.id, body });
  else await github.rest.issues.createComment({ ...thread, body });
};
