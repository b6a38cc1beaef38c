#pragma once

#include "core/explain/access_model.h"
#include "ui/chart/export.h"

namespace stridescope {

enum class Detail {
    Panel,
    Projector, ///< Without the small print, but still labelled as a model.
    Export,    ///< With a title and every parameter, to stand alone.
};

void paintPicture(QPainter& painter, QSizeF size, const AccessPicture& picture, std::size_t request,
                  bool dark, Detail detail);

/// "Access 2 of 8: 32 work-items read data"
std::string requestTitle(const AccessPicture& picture, std::size_t request);

/// One for each access.
std::vector<Page> picturePages(const AccessPicture& picture);

} // namespace stridescope
