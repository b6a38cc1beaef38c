#pragma once

#include "core/model/wrong_map.h"

#include <QWidget>

#include <optional>

namespace stridescope {

/// A matrix with its wrong cells in red. It is hidden while there is none.
class WrongMapView : public QWidget {
public:
    /// Takes the map, and the row and the column of the cell that was clicked.
    using Chosen = std::function<void(const WrongMap&, std::int64_t, std::int64_t)>;

    explicit WrongMapView(Chosen chosen);

    void showMap(const std::optional<WrongMap>& map);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    Chosen m_chosen;
    WrongMap m_map;
    QRect m_area;
};

} // namespace stridescope
