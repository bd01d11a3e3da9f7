package dev.clockwise;

import dev.clockwise.error.NoDeviceException;
import dev.clockwise.internal.util.Settings;
import dev.clockwise.trace.DeviceInfo;
import dev.clockwise.trace.DeviceType;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Ranks devices, and applies the user's choice among them. */
final class DeviceChoice {
    private DeviceChoice() {}

    /** Returns the devices that the settings allow, the best first. */
    static List<Device> candidates() {
        return ranked(Device.all(), Settings.get("device").orElse(""));
    }

    /** Returns the devices that match, the best first; a blank selector matches all. */
    static List<Device> ranked(List<Device> all, String selector) {
        String wanted = selector.strip().toLowerCase(Locale.ROOT);
        // A number that is no index may still be part of a name, such as 4090.
        if (wanted.matches("\\d{1,2}") && Integer.parseInt(wanted) < all.size()) {
            return List.of(all.get(Integer.parseInt(wanted)));
        }
        List<Device> matches = all.stream()
                .filter(device -> matches(device.info(), wanted))
                .sorted(DeviceChoice::bestFirst)
                .toList();
        if (matches.isEmpty()) {
            String listing = IntStream.range(0, all.size())
                    .mapToObj(i -> "\n  " + i + ": " + all.get(i))
                    .collect(Collectors.joining());
            throw new NoDeviceException(
                    "No device matches \"" + selector + "\". Give gpu, cpu, accelerator, an index or part of a name:"
                            + listing,
                    null);
        }
        return matches;
    }

    private static int bestFirst(Device one, Device other) {
        int byType = one.type().compareTo(other.type());
        return byType != 0 ? byType : Integer.compare(other.computeUnits(), one.computeUnits());
    }

    private static boolean matches(DeviceInfo device, String wanted) {
        return switch (wanted) {
            case "gpu" -> device.type().isGpu();
            case "cpu" -> device.type() == DeviceType.CPU;
            case "accelerator" -> device.type() == DeviceType.ACCELERATOR;
            default ->
                !wanted.matches("\\d{1,2}")
                        && Stream.of(device.name(), device.vendor(), device.platform())
                                .anyMatch(text -> text.toLowerCase(Locale.ROOT).contains(wanted));
        };
    }
}
