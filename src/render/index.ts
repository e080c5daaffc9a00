// The part of rendering that runs beside the measuring. It plans pictures, and loads neither sharp nor a browser.
export { orderPreview, orderSheet } from './orders.js';
export { reviewClip } from './review.js';
export { viewerModel } from './viewer-model.js';
