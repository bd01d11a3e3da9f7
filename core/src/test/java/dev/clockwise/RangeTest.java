package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RangeTest extends DeviceTest {
    private static final int NON_UNIFORM_WORK_GROUP_SUPPORT = 0x1065;
    private static final String VISIT = """
            kernel void visit(global int* out) {
                size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
                if (x < 10) out[(z * 10 + y) * 10 + x] += get_local_size(0);
            }""";

    @Test
    void takesThreeDimensionsWithOffsets() {
        Buffer<int[]> out = cl.buffer(Type.INT, 1000);
        int[] visits = queue.enqueue(
                        build(VISIT).with(out).over(2, 1, 2).inGroupsOf(2, 1, 1).startingAt(4, 5, 6))
                .read(out);
        assertThat(IntStream.range(0, 1000).filter(i -> visits[i] == 2)).containsExactly(654, 655, 754, 755);
    }

    @Test
    void aGroupThatDoesNotFitGetsTheRuleAndASize() {
        Kernel visit = build(VISIT);
        Buffer<int[]> out = cl.buffer(Type.INT, 100);
        Launch launch = visit.with(out).over(10, 10);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> queue.enqueue(launch.inGroupsOf(4, 5)))
                .withMessageContainingAll(
                        "multiple of the group", "Groups of 2 x 5 would fit", "roundedUp() it runs over 12 x 10");
        int rows = visit.maxGroupSize() >= 100 ? 10 : visit.maxGroupSize() >= 50 ? 5 : 2;
        assertThatIllegalArgumentException()
                .isThrownBy(() -> queue.enqueue(launch.inGroupsOf(1000, 1000)))
                .withMessageContainingAll("may have " + visit.maxGroupSize(), "Groups of 10 x " + rows + " would fit");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> launch.inGroupsOf(4))
                .withMessageContaining("2-D");
        assertThatIllegalArgumentException().isThrownBy(() -> launch.inGroupsOf(0, 1));
        assertThatIllegalArgumentException().isThrownBy(() -> visit.with(out).over(-1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> visit.with(out).over(1L << 32, 1L << 32))
                .withMessageContaining("overflows");
        assertThatIllegalStateException().isThrownBy(launch::roundedUp);
        assertThat(queue.enqueue(launch.inGroupsOf(4, 5).roundedUp()).read(out)).containsOnly(4);
    }

    @Test
    void theLastGroupMayBeShortExactlyWhereTheDriverAllowsIt() {
        assumeTrue(cl.device().spec.version().startsWith("OpenCL 3"), "the device has no OpenCL C 3.0");
        Source newer = Source.of(VISIT).option("-cl-std=CL3.0").define("FRESH", System.nanoTime());
        int[] support = new int[1];
        CL.clGetDeviceInfo(
                Jocl.handle(cl.device()), NON_UNIFORM_WORK_GROUP_SUPPORT, Sizeof.cl_int, Pointer.to(support), null);
        List<Source> refusing = new ArrayList<>(List.of(Source.of(VISIT).option("-cl-std=CL1.2")));
        if (support[0] == 0) {
            refusing.add(newer);
        } else {
            refusing.add(newer.option("-cl-uniform-work-group-size"));
            for (Program program : List.of(cl.build(newer), cl.build(newer))) {
                Buffer<int[]> out = cl.buffer(Type.INT, 10);
                assertThat(queue.enqueue(program.kernel("visit")
                                        .with(out)
                                        .over(10)
                                        .inGroupsOf(4))
                                .read(out))
                        .containsExactly(4, 4, 4, 4, 4, 4, 4, 4, 2, 2);
            }
        }
        for (Source source : refusing) {
            Launch launch = cl.build(source)
                    .kernel("visit")
                    .with(cl.buffer(Type.INT, 10))
                    .over(10)
                    .inGroupsOf(4);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> queue.enqueue(launch))
                    .withMessageContaining("multiple of the group");
        }
    }

    @Test
    void usesTheGroupThatTheKernelRequires() {
        Buffer<int[]> out = cl.buffer(Type.INT, 10);
        Launch launch = build("__attribute__((reqd_work_group_size(5, 1, 1))) " + VISIT)
                .with(out)
                .over(10);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> queue.enqueue(launch.inGroupsOf(2)))
                .withMessageContaining("requires groups of 5");
        assertThat(queue.enqueue(launch).read(out)).containsOnly(5);
    }

    @Test
    void splitsIntoWholeGroupsThatCoverTheRange() {
        Buffer<int[]> out = cl.buffer(Type.INT, 10);
        List<Launch> parts = build(VISIT)
                .with(out)
                .over(10)
                .inGroupsOf(4)
                .roundedUp()
                .named("part")
                .splitBy(1, 1, 0);
        parts.forEach(queue::enqueue);
        assertThat(queue.read(out)).containsOnly(4);
        assertThat(parts).map(Launch::name).containsExactly("part", "part", "part");
    }

    @Test
    void aSimpleKernelTakesGroupsOfTheUsualSize() {
        Buffer<int[]> values = cl.buffer(Type.INT, 256);
        assertThat(queue.enqueue(add(1, values).inGroupsOf(128)).read(values)).containsOnly(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {512, 8192})
    void aLargePrivateArrayFitsTheGroupsThatTheDriverChooses(int length) {

        Buffer<int[]> values = cl.buffer(counting(16_384));
        Kernel pick = cl.build(Source.of("""
        kernel void pick(global int* values) {
            int id = get_global_id(0), own[LENGTH];
            for (int i = 0; i < LENGTH; i++) own[i] = i + id;
            values[id] = own[values[id] % LENGTH];
        }""").define("LENGTH", length)).kernel("pick");
        assertThat(queue.enqueue(pick.with(values).over(16_384)).read(values))
                .isEqualTo(
                        IntStream.range(0, 16_384).map(id -> id % length + id).toArray());
    }
}
