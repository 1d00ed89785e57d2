// TensorFlow's gradient of max pooling is a scalar loop, which takes a tenth of a ResNet-18's training. oneDNN's pair of
// kernels is six times faster, but TensorFlow does not choose it by itself.
import { backend, flag, integers, run, text } from './native.ts';
import { withTensors } from './scope.ts';
import { tf, type Tensor, type Tensor4D } from './tensorflow.ts';

function byOneDnn(x: Tensor4D, size: number, stride: number): Tensor4D {
  const attributes = [
    integers('ksize', [1, size, size, 1]),
    integers('strides', [1, stride, stride, 1]),
    text('padding', 'SAME'),
    flag('workspace_enabled', true),
    text('_kernel', 'MklNameChangeOp'),
  ];
  const pool = tf.customGrad((...inputs) => {
    const save = inputs.at(-1) as (tensors: Tensor[]) => void;
    const [value, winners] = run('_MklNativeMaxPool', attributes, [x], 2);
    save([x, value, winners]);
    const gradFunc = (dy: Tensor, saved: Tensor[]): Tensor[] =>
      run('_MklNativeMaxPoolGrad', attributes, saved.toSpliced(2, 0, dy));
    return { value, gradFunc };
  });
  return pool(x) as Tensor4D;
}

/** Not every build of libtensorflow has these kernels. */
function hasOneDnn(): boolean {
  try {
    withTensors(() => tf.grad((x) => byOneDnn(x as Tensor4D, 2, 2))(tf.ones([1, 2, 2, 1])));
    return true;
  } catch {
    return false;
  }
}

const usesOneDnn = !backend.isUsingGpuDevice && hasOneDnn();

/** Of [chips, rows, columns, channels], with padding. */
export function maxPool(x: Tensor4D, size: number, stride: number): Tensor4D {
  return usesOneDnn ? byOneDnn(x, size, stride) : tf.maxPool(x, size, stride, 'same');
}
