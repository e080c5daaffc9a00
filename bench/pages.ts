import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type Browser, launch } from 'puppeteer-core';
import which from 'which';
import { findBrowser } from '../scripts/find-browser.js';
import { packagePath } from '../src/node/package.js';

// The browsers and the running studio, for the tests, the benchmark and the pictures in the docs.

export const FIREFOX = which.sync('firefox-esr', { nothrow: true }) ?? which.sync('firefox', { nothrow: true });

/** It can reach 127.0.0.1, and nothing else. */
export function launchChromium(): Promise<Browser> {
  const args = [
    '--use-angle=swiftshader',
    '--enable-unsafe-swiftshader',
    '--disable-gpu-compositing',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    '--disable-component-update',
    '--disable-quic',
    // Chromium's sandbox cannot start as root.
    ...(process.getuid?.() === 0 || process.env.MOTIONQC_NO_SANDBOX === '1' ? ['--no-sandbox'] : []),
  ];
  return launch({ executablePath: findBrowser(), pipe: true, args });
}

export function launchFirefox(): Promise<Browser> {
  const extraPrefsFirefox = { 'network.dns.disabled': true, 'webgl.force-enabled': true };
  // With no display, it has WebGL only through Mesa's EGL.
  const env = { ...process.env, MOZ_WEBGL_FORCE_EGL: '1', EGL_PLATFORM: 'surfaceless' };
  return launch({ browser: 'firefox', executablePath: FIREFOX ?? undefined, extraPrefsFirefox, env });
}

export interface Running {
  /** All that it has printed, on both streams. */
  output(): string;
  /** Resolves to the next match in what it prints, after the last match. Rejects if it ends first. */
  printed(pattern: RegExp): Promise<string>;
  stop(): Promise<unknown>;
}

/** Starts a command that runs until it is stopped. */
export function startCommand(args: string[], cwd: string): Running {
  const child = spawn(process.execPath, [packagePath('dist/cli.js'), ...args], { cwd });
  const ended = once(child, 'close');
  let [output, read] = ['', 0];
  let wake = (): void => {};
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text) => {
      output += text;
      wake();
    });
  const more = (): Promise<boolean> =>
    new Promise((resolve) => {
      wake = () => resolve(true);
      ended.then(() => resolve(false));
    });
  return {
    output: () => output,
    async printed(pattern) {
      do {
        const match = pattern.exec(output.slice(read));
        if (match) {
          read += match.index + match[0].length;
          return match[0];
        }
      } while (await more());
      throw new Error(`It ended without printing ${pattern}:\n${output}`);
    },
    stop() {
      child.kill('SIGINT');
      return ended;
    },
  };
}

export async function startStudio(cwd: string, ...args: string[]): Promise<Running & { address: string }> {
  const running = startCommand(['studio', ...args, '--port', '0', '--no-open'], cwd);
  return { ...running, address: await running.printed(/http:\/\/127\.0\.0\.1:\d+\//) };
}
