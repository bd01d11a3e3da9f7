package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImageTest extends DeviceTest {
    @BeforeEach
    void needsImages() {
        assumeTrue(cl.device().hasImages(), "the device has no images");
    }

    @ParameterizedTest
    @CsvSource({
        "5,0,0,0, image1d_t, 3, 3",
        "5,0,0,4, image1d_array_t, '(int2)(3, 2)', 13",
        "5,4,0,0, image2d_t, '(int2)(3, 2)', 13",
        "5,4,0,3, image2d_array_t, '(int4)(3, 2, 1, 0)', 33",
        "5,4,3,0, image3d_t, '(int4)(3, 2, 1, 0)', 33"
    })
    void everyShapeReachesKernelsAndComesBack(
            int width, int height, int depth, int layers, String type, String at, int pixel) {
        Image<int[]> image = cl.image(
                new ImageFormat<>(ImageFormat.Order.RGBA, ImageFormat.Channel.INT32),
                new ImageShape(width, height, depth, layers));
        int[] pixels = counting(4 * (int) image.length());
        assertThat(queue.read(image)).containsOnly(0);
        Buffer<int[]> out = cl.buffer(Type.INT4, 1);
        Kernel peek =
                build("kernel void k(read_only %s in, sampler_t s, global int4* out) { *out = read_imagei(in, s, %s); }"
                        .formatted(type, at));

        queue.write(image, pixels)
                .enqueue(peek.with(image, Sampler.NEAREST, out).over(1));
        assertThat(queue.read(out)).containsExactly(4 * pixel, 4 * pixel + 1, 4 * pixel + 2, 4 * pixel + 3);
        assertThat(queue.read(image)).isEqualTo(pixels);
    }

    @Test
    void samplesLinearlyFromABufferCopiedOnTheDevice() {
        Image<float[]> in = cl.image(ImageFormat.R_FLOAT, ImageShape.of(2, 1), Access.READ_ONLY);
        Image<float[]> out = cl.image(ImageFormat.R_FLOAT, ImageShape.of(1, 1), Access.WRITE_ONLY);
        Buffer<float[]> result = cl.buffer(Type.FLOAT, 1);
        Kernel mix = build("kernel void k(read_only image2d_t in, sampler_t s, write_only image2d_t out) {"
                + " write_imagef(out, (int2)(0, 0), read_imagef(in, s, (float2)(1.0f, 0.5f))); }");

        queue.enqueue(cl.buffer(new float[] {10, 20}).copyTo(in))
                .enqueue(mix.with(in, Sampler.LINEAR, out).over(1))
                .enqueue(out.copyTo(result));
        assertThat(queue.read(result)).containsExactly(15);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> mix.with(out, Sampler.LINEAR, out))
                .withMessageContaining("WRITE_ONLY");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> mix.with(in, 1L, out))
                .withMessageContaining("pass a Sampler");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> mix.with(result, Sampler.LINEAR, out))
                .withMessageContaining("pass an Image");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> mix.with(cl.image(ImageFormat.R_FLOAT, ImageShape.of(2, 2, 2)), Sampler.LINEAR, out))
                .withMessageContaining("that is an image3d_t");
    }

    @Test
    void fillsAndCopiesRegions() {
        Image<byte[]> a = cl.image(ImageFormat.BGRA_UNORM8, ImageShape.of(4, 4));
        Image<byte[]> b = cl.image(ImageFormat.BGRA_UNORM8, ImageShape.of(4, 4));
        queue.enqueue(a.region(Box.of(1, 1, 1, 2)).fill(new float[] {1, 0, 0.2f, 0}));
        queue.enqueue(a.region(Box.of(0, 2, 2, 1)).copyTo(b.region(Box.of(2, 3, 2, 1))));
        assertThat(queue.read(b.region(Box.of(2, 3, 2, 1)))).containsExactly(0, 0, 0, 0, 51, 0, 255, 0);
    }

    @Test
    void aLargeImageGoesInChunks() {
        Image<float[]> image = cl.image(ImageFormat.RGBA_FLOAT, ImageShape.of(1031, 777));
        float[] pixels = new float[4 * (int) image.length()];
        IntStream.range(0, pixels.length).forEach(i -> pixels[i] = i);
        queue.write(image, FloatBuffer.wrap(pixels).asReadOnlyBuffer());
        assertThat(Arrays.mismatch(queue.read(image), pixels)).isEqualTo(-1);
    }

    @Test
    void refusesWhatTheDeviceLacks() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> cl.image(ImageFormat.R_FLOAT, ImageShape.of(1 << 24, 1)))
                .withMessageContaining("over the limit");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> cl.image(
                        new ImageFormat<>(ImageFormat.Order.BGRA, ImageFormat.Channel.FLOAT), ImageShape.of(2, 2)))
                .withMessageContaining("lacks that format");
        assertThatIllegalArgumentException().isThrownBy(() -> ImageShape.of(4, 0));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Sampler(Sampler.Filter.LINEAR, Sampler.Addressing.REPEAT, false));
    }
}
