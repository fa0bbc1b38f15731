package smith.pogamut;

import cz.cuni.amis.pogamut.base.communication.worldview.object.WorldObjectId;
import cz.cuni.amis.pogamut.base3d.worldview.object.Location;
import cz.cuni.amis.pogamut.base3d.worldview.object.Rotation;
import cz.cuni.amis.pogamut.base3d.worldview.object.Velocity;
import cz.cuni.amis.pogamut.ut2004.communication.messages.ItemType;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.vecmath.Tuple3d;

/** Writes one class of Pogamut's messages back as the server wrote it. Pogamut names its getters after the keys. */
final class Layout {
    private static final Pattern ENDS_A_VALUE = Pattern.compile("[}\r\n]");

    private final String kind;
    private final Class<?> type;
    private final Map<String, Method> always;
    private final List<Map<String, Method>> groups = new ArrayList<>();

    /**
     * Null values are left out. Pogamut cannot tell an omitted number or flag from zero or false, so the keys
     * that the server omits together come as a group, which is left out when its first value is null or false.
     */
    Layout(String kind, Class<?> type, String keys, String... optionalGroups) {
        this.kind = kind;
        this.type = type;
        this.always = getters(keys);
        for (String group : optionalGroups) {
            groups.add(getters(group));
        }
    }

    boolean fits(Object source) {
        return type.isInstance(source);
    }

    String write(Object source) {
        StringBuilder message = new StringBuilder(kind);
        copy(always, source, message);
        for (Map<String, Method> group : groups) {
            Object first = read(group.values().iterator().next(), source);
            if (first != null && !Boolean.FALSE.equals(first)) {
                copy(group, source, message);
            }
        }
        return message.append('\n').toString();
    }

    private Map<String, Method> getters(String keys) {
        Map<String, Method> getters = new LinkedHashMap<>();
        for (String key : keys.isEmpty() ? new String[0] : keys.split(" ")) {
            getters.put(key, getter(key));
        }
        return getters;
    }

    private Method getter(String key) {
        for (Method method : type.getMethods()) {
            String name = method.getName();
            if (method.getParameterCount() == 0 && (name.equals("get" + key) || name.equals("is" + key))) {
                return method;
            }
        }
        throw new IllegalStateException("This Pogamut's " + type.getSimpleName() + " has no " + key);
    }

    private static void copy(Map<String, Method> getters, Object source, StringBuilder message) {
        getters.forEach((key, getter) -> {
            Object value = read(getter, source);
            if (value != null) {
                message.append(" {").append(key).append(' ').append(format(value)).append('}');
            }
        });
    }

    private static Object read(Method getter, Object source) {
        try {
            return getter.invoke(source);
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private static String format(Object value) {
        if (value instanceof Boolean) {
            return (Boolean) value ? "True" : "False";
        } else if (value instanceof Double) {
            // Two decimals. String.format would take longer than all the rest of a tick.
            return BigDecimal.valueOf(Math.round((Double) value * 100), 2).toPlainString();
        } else if (value instanceof Location) {
            Location place = (Location) value;
            return format(place.getX()) + "," + format(place.getY()) + "," + format(place.getZ());
        } else if (value instanceof Velocity) {
            return format(((Velocity) value).asLocation());
        } else if (value instanceof Tuple3d) {
            Tuple3d vector = (Tuple3d) value;
            return format(new Location(vector.x, vector.y, vector.z));
        } else if (value instanceof Rotation) {
            Rotation turn = (Rotation) value;
            return (long) turn.getPitch() + "," + (long) turn.getYaw() + "," + (long) turn.getRoll();
        } else if (value instanceof WorldObjectId) {
            return ((WorldObjectId) value).getStringId();
        } else if (value instanceof ItemType) {
            return ((ItemType) value).getName();
        }
        return ENDS_A_VALUE.matcher(value.toString()).replaceAll("_");
    }
}
