// An Oclgrind plug-in. It writes the last launch's global and local accesses to the file that
// ACCESS_LOG names, one a line: group, work-item, local or not, writes or not, buffer, byte, bytes.

#include <oclgrind/Context.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/WorkGroup.h>
#include <oclgrind/WorkItem.h>

#include <fstream>

namespace {

using namespace oclgrind;

class AccessLog : public Plugin {
public:
    using Plugin::memoryLoad;
    using Plugin::memoryStore;
    using Plugin::Plugin;

    bool isThreadSafe() const override { return false; }
    void kernelBegin(const KernelInvocation* /*launch*/) override {
        m_file.open(std::getenv("ACCESS_LOG"));
    }
    void kernelEnd(const KernelInvocation* /*launch*/) override { m_file.close(); }

    void memoryLoad(const Memory* memory, const WorkItem* item, size_t address,
                    size_t size) override {
        note(*memory, *item, false, address, size);
    }
    void memoryStore(const Memory* memory, const WorkItem* item, size_t address, size_t size,
                     const uint8_t* /*data*/) override {
        note(*memory, *item, true, address, size);
    }

private:
    void note(const Memory& memory, const WorkItem& item, bool writes, size_t address,
              size_t size) {
        const bool local = memory.getAddressSpace() == AddrSpaceLocal;
        const size_t group = item.getWorkGroup()->getGroupID().x;
        if (group < 2 && (local || memory.getAddressSpace() == AddrSpaceGlobal)) {
            m_file << group << ' ' << item.getLocalID().x << ' ' << local << ' ' << writes << ' '
                   << memory.extractBuffer(address) << ' ' << memory.extractOffset(address) << ' '
                   << size << '\n';
        }
    }

    std::ofstream m_file;
};

} // namespace

extern "C" bool initializePlugins(Context* context) {
    static auto* const log = new AccessLog(context);
    context->registerPlugin(log);
    return true;
}
