// Loaded by actions/github-script, which runs plain CommonJS.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');

/** A run that stopped short has no summary. */
function textOf(env) {
  const summary = join(env.RUNNER_TEMP, 'motionqc-report', 'summary.md');
  if (env.VERDICT === 'error' || !existsSync(summary)) {
    const log = `${env.GITHUB_SERVER_URL}/${env.GITHUB_REPOSITORY}/actions/runs/${env.GITHUB_RUN_ID}`;
    return `## ⚠️ motionqc: error\n\nThe run stopped before it had a verdict. [Its log](${log}) gives the cause.`;
  }
  return `${readFileSync(summary, 'utf8')}${env.ARTIFACT_URL ? `\n[Download the report](${env.ARTIFACT_URL})` : ''}`;
}

/** Creates the pull request's one comment, or brings it up to date. */
module.exports = async function comment({ github, context, env }) {
  const marker = `<!-- motionqc ${encodeURIComponent(env.NAME)} -->`;
  const body = `${marker}\n${textOf(env)}`;
  const thread = { ...context.repo, issue_number: context.issue.number };
  const comments = await github.paginate(github.rest.issues.listComments, thread);
  // A reply that quotes the comment holds the marker too, but not at its start.
  const own = comments.find((candidate) => candidate.body?.startsWith(marker));
  if (own) await github.rest.issues.updateComment({ ...context.repo, comment_id: own.id, body });
  else await github.rest.issues.createComment({ ...thread, body });
};
