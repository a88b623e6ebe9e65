include "../machine.pat";

enum Port { status = 4 + 1, control }
enum Lane { low = 0, high = width }
