declare module '@cornerstonejs/codec-libjpeg-turbo-8bit/decodewasmjs' {
  /** Its methods throw a bare number on any fault, even one that libjpeg only warns of. */
  export interface JPEGDecoder {
    getEncodedBuffer(length: number): Uint8Array;
    readHeader(): void;
    getFrameInfo(): { width: number; height: number; componentCount: number };
    decode(): void;
    getDecodedBuffer(): Uint8Array;
  }
  export default function load(options: {
    print: () => void;
    printErr: () => void;
  }): Promise<{ JPEGDecoder: new () => JPEGDecoder }>;
}
