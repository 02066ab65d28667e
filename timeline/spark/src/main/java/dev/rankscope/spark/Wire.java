package dev.rankscope.spark;

import dev.rankscope.core.InputException;
import dev.rankscope.core.data.Capture;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** What travels from an executor to the driver. */
final class Wire {
    private Wire() {}

    static byte[] pack(Capture.Outcome outcome) throws IOException {
        // A failure's cause may hold a parser or a connection, which cannot travel.
        InputException failure = outcome.failure() == null
                ? null
                : new InputException(String.valueOf(outcome.failure().getMessage()));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        // The default level would take four times as long as reading the rank did.
        Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        try (ObjectOutputStream out = new ObjectOutputStream(new DeflaterOutputStream(bytes, deflater))) {
            out.writeObject(new Capture.Outcome(outcome.ranks(), failure, outcome.files()));
        } finally {
            deflater.end();
        }
        return bytes.toByteArray();
    }

    static Capture.Outcome unpack(byte[] packed) {
        try (ObjectInputStream in = new ObjectInputStream(new InflaterInputStream(new ByteArrayInputStream(packed)))) {
            return (Capture.Outcome) in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException("Driver and executors must run the same version of Rankscope", e);
        }
    }
}
