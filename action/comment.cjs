// Loaded by actions/github-script, which runs plain CommonJS.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');

/** A picture that the summary shows from beside it. Users' text cannot look like this, since its brackets are escaped. */
const PICTURE = /\s*!\[Before and after\]\(\.\/(sheets\/[^\s)]+)\)/g;

/** Commits the pictures under a ref of the pull request's own, and returns the address that they have there. */
async function publish(paths, folder, { github, context, env }) {
  const { git } = github.rest;
  const tree = [];
  for (const path of paths) {
    const content = readFileSync(join(folder, path), 'base64');
    const { data } = await git.createBlob({ ...context.repo, content, encoding: 'base64' });
    tree.push({ path, mode: '100644', type: 'blob', sha: data.sha });
  }
  const { data: root } = await git.createTree({ ...context.repo, tree });
  const { data: commit } = await git.createCommit({
    ...context.repo,
    message: 'motionqc pictures',
    tree: root.sha,
    parents: [],
  });
  const target = { ...context.repo, sha: commit.sha };
  const ref = `motionqc/${context.issue.number}-${env.NAME.replace(/[^\w-]/g, '_')}`;
  await git.updateRef({ ...target, ref, force: true }).catch(() => git.createRef({ ...target, ref: `refs/${ref}` }));
  return `${env.GITHUB_SERVER_URL}/${env.GITHUB_REPOSITORY}/raw/${commit.sha}`;
}

/** A comment can show only a picture that has an address. A pull request from a fork has no right to give them one. */
async function withPictures(text, folder, call) {
  const paths = [...new Set([...text.matchAll(PICTURE)].map(([, path]) => decodeURIComponent(path)))];
  if (paths.length === 0) return text;
  const address =
    call.env.PICTURES === 'true' && (await publish(paths, folder, call).catch((error) => console.log(error.message)));
  if (address) return text.replace(PICTURE, (picture) => picture.replace('(./', () => `(${address}/`));
  return `${text.replace(PICTURE, '')}\nThe pictures before and after are at the top of report.html. To show them here, give the action \`pictures: true\` and \`contents: write\`.\n`;
}

/** A run that stopped short has no summary. */
async function textOf(call) {
  const { env } = call;
  const folder = join(env.RUNNER_TEMP, 'motionqc-report');
  const summary = join(folder, 'summary.md');
  if (env.VERDICT === 'error' || !existsSync(summary)) {
    const log = `${env.GITHUB_SERVER_URL}/${env.GITHUB_REPOSITORY}/actions/runs/${env.GITHUB_RUN_ID}`;
    return `## ⚠️ motionqc: error\n\nThe run stopped before it had a verdict. [Its log](${log}) gives the cause.`;
  }
  return `${await withPictures(readFileSync(summary, 'utf8'), folder, call)}${env.ARTIFACT_URL ? `\n[Download the report](${env.ARTIFACT_URL})` : ''}`;
}

/** Creates the pull request's one comment, or brings it up to date. */
module.exports = async function comment({ github, context, env }) {
  const marker = `<!-- motionqc ${encodeURIComponent(env.NAME)} -->`;
  const body = `${marker}\n${await textOf({ github, context, env })}`;
  const thread = { ...context.repo, issue_number: context.issue.number };
  const comments = await github.paginate(github.rest.issues.listComments, thread);
  // A reply that quotes the comment holds the marker too, but not at its start.
  const own = comments.find((candidate) => candidate.body?.startsWith(marker));
  if (own) await github.rest.issues.updateComment({ ...context.repo, comment_id: own.id, body });
  else await github.rest.issues.createComment({ ...thread, body });
};
