# Used by `npm run package`, from a staged copy in dist/stage.
appId: app.trihedral.desktop
artifactName: trihedral-${version}-${os}-${arch}.${ext}
directories:
  output: ..
files:
  - out/{main,preload,renderer}/**
  - resources/**
  # libtensorflow and its binding are copied whole, below.
  - '!node_modules/@tensorflow/tfjs-node-gpu/{deps,lib}/**'
  - '!**/*.map'
extraResources:
  - from: node_modules/@tensorflow/tfjs-node-gpu
    to: app/node_modules/@tensorflow/tfjs-node-gpu
    filter: ['lib/**', 'deps/lib/*.{so,so.*,dylib}']

# Native libraries, WebAssembly, worker threads and the compute process all need real files.
asar: false
# Every native module is built on Node-API, which Electron keeps stable.
npmRebuild: false

electronFuses:
  # The compute process is Electron run as Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false

fileAssociations:
  - ext: trihedral
    name: Trihedral project

linux:
  target: [AppImage, tar.gz]
  category: Science
win:
  target: [nsis, zip]
mac:
  target: [dmg]
  category: public.app-category.productivity
  # Signed ad hoc, without which Apple silicon starts nothing. The hardened runtime would refuse libtensorflow.
  identity: '-'
  hardenedRuntime: false
