import type { Browser } from 'puppeteer-core';

const FLAGS = [
  // WebGL without a GPU, and the same pixels on every machine.
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  // Nothing is shown, so the compositor's shaders and the address bar's pages would only slow the start.
  '--disable-gpu-compositing',
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PreloadTopChromeWebUI,SpareRendererForSitePerProcess',
  // Nothing here needs a network, so no name resolves and nothing phones home.
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
  '--disable-sync',
  '--no-first-run',
];

/** `profile` is a folder for the browser's own files. `timeout` is in milliseconds, for any one call. */
export async function launchBrowser(executablePath: string, profile?: string, timeout?: number): Promise<Browser> {
  const { launch } = await import('puppeteer-core');
  return launch({
    executablePath,
    userDataDir: profile,
    protocolTimeout: timeout,
    // Over a pipe there is no debugging port, and the browser ends by itself if this process is killed.
    pipe: true,
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
    // Chromium's sandbox cannot start as root. Everyone else keeps it, unless they opt out.
    args: process.getuid?.() === 0 || process.env.MOTIONQC_NO_SANDBOX === '1' ? [...FLAGS, '--no-sandbox'] : FLAGS,
  });
}
