/** What to do where TensorFlow does not load, and to use a GPU. Each works on that system and for that kind of copy. */
export function remediesFor(platform: NodeJS.Platform, isFromInstaller: boolean): { tensorflow: string; gpu?: string } {
  const onWindows = platform === 'win32';
  const runtime = onWindows ? " Windows also needs Microsoft's Visual C++ Redistributable (x64)." : '';
  const hasCuda = platform !== 'darwin';
  if (isFromInstaller) {
    const processor = hasCuda ? ' Its libtensorflow needs a processor with AVX.' : '';
    return {
      tensorflow: `install Trihedral again.${runtime}${processor}`,
      gpu: hasCuda
        ? 'The installer uses the processor alone. A copy set up from source can use an NVIDIA GPU.'
        : undefined,
    };
  }

  const tools = onWindows
    ? 'Python 3 and the Visual Studio Build Tools with "Desktop development with C++"'
    : `${hasCuda ? 'a C++ compiler' : "Xcode's command line tools"} and micromamba`;
  const nameIt = 'set TRIHEDRAL_LIBTENSORFLOW to the folder that holds its include and lib folders';
  const gpu = onWindows
    ? 'put CUDA 11.2 and cuDNN 8.1 on PATH, and start Trihedral again'
    : `get a CUDA build of libtensorflow, ${nameIt}, and run \`trihedral doctor\``;
  return {
    tensorflow: `install ${tools}, and run \`trihedral doctor\`. For a libtensorflow of your own, first ${nameIt}.`,
    gpu: hasCuda ? `To use an NVIDIA GPU, ${gpu}.` : undefined,
  };
}
