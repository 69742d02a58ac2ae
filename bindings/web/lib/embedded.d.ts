/** The WebAssembly module in base64. The build writes `embedded.js`. */
declare const base64: string;
export default base64;
