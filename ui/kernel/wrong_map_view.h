#pragma once

#include "core/model/wrong_map.h"

#include <QWidget>

#include <optional>

namespace stridescope {

/// A matrix with its wrong cells in red. It is hidden while there is none.
class WrongMapView : public QWidget {
public:
    WrongMapView();

    void showMap(const std::optional<WrongMap>& map);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    WrongMap m_map;
};

} // namespace stridescope
