import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { PORT_MESSAGE, type Bridge } from './shared/doorway.ts';

window.addEventListener('message', (event) => {
  if (event.source === window && event.data === PORT_MESSAGE)
    ipcRenderer.postMessage(PORT_MESSAGE, null, [...event.ports]);
});

const bridge: Bridge = { pathOf: (file) => webUtils.getPathForFile(file) };
contextBridge.exposeInMainWorld('trihedral', bridge);
