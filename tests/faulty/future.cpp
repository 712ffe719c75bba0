// A plug-in from a later release, of which only the version can be read.
#include "core/plugin.hpp"

const bench4xpu::Plugin* bench4xpu_plugin() {
    static const bench4xpu::Plugin plugin{.version = bench4xpu::kPluginVersion + 1};
    return &plugin;
}
