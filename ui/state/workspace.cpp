#include "ui/state/workspace.h"

namespace stridescope {

Workspace::Workspace(Services& services, Workspace* home)
    : request(services.catalogue),
      code(request, services.tasks, services.messages, home ? &home->code : nullptr),
      block(services.simulations), traces(request, code, selection, services.machines,
                                          services.controller, services.simulations, block),
      explore(request, code, services.machines, runs, services.controller, services.messages),
      versions(request, traces, runs, services.messages) {
    MessageModel& messages = services.messages;
    connect(&request, &RequestModel::refused, this,
            [&messages](const QString& text) { messages.show(text); });
    connect(&request, &RequestModel::remarked, this,
            [&messages](const QString& text) { messages.add(text, MessageModel::Topic::General); });
    connect(
        &traces, &TraceModel::changed, this,
        [this] {
            if (versions.canKeep() && !code.isChecking()) {
                explore.followEdit();
            }
        },
        Qt::QueuedConnection);
    connect(&code, &CodeModel::checked, this, [this] {
        if (code.findings().experiment) {
            selection.followRequest();
        }
    });
}

} // namespace stridescope
