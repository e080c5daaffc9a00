import type { Browser } from 'puppeteer-core';
import type { Graphics } from '../../core/pictures/sheet-page.js';

const GRAPHICS_FLAGS: Record<Graphics, string[]> = {
  // Headless, the browser leaves a GPU alone unless it is told.
  auto: ['--enable-gpu'],
  software: ['--disable-gpu', '--disable-software-rasterizer'],
  webgl: ['--enable-gpu', '--enable-unsafe-swiftshader'],
};

const FLAGS = [
  // Captions are looked at on any screen, so their edges are grey and not coloured.
  '--disable-lcd-text',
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
export async function launchBrowser(
  executablePath: string,
  profile?: string,
  timeout?: number,
  graphics: Graphics = 'webgl',
): Promise<Browser> {
  const flags = [...GRAPHICS_FLAGS[graphics], ...FLAGS];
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
    args: process.getuid?.() === 0 || process.env.MOTIONQC_NO_SANDBOX === '1' ? [...flags, '--no-sandbox'] : flags,
  });
}
