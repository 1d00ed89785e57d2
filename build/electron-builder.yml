# Used by `npm run package`, from a staged copy in dist/stage.
appId: app.trihedral.desktop
artifactName: trihedral-${version}-${os}-${arch}.${ext}
directories:
  output: ..
files:
  - out/{main,preload,renderer}/**
  - resources/**
  - docs/**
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
    mimeType: application/x-trihedral

# A .deb must name a home page, and the project's is its manual.
extraMetadata:
  homepage: file:///opt/Trihedral/resources/app/docs

linux:
  # Ubuntu 24.04 forbids Chromium's sandbox to a program that has no AppArmor profile. The .deb installs one.
  target: [deb, AppImage]
  # `trihedral` is the command line, which npm may have put in the same folder.
  executableName: trihedral-desktop
  maintainer: Trihedral
  category: Science
appImage:
  # Its own launcher drops the sandbox only where the system forbids it. The default would always drop it.
  executableArgs: []
win:
  target: [nsis, zip]
mac:
  target: [dmg]
  category: public.app-category.productivity
  # Signed ad hoc, without which Apple silicon starts nothing. The hardened runtime would refuse libtensorflow.
  identity: '-'
  hardenedRuntime: false
